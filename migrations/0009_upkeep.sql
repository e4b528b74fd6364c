CREATE TABLE `interrupted_sessions` (
	`conversation_id` text PRIMARY KEY NOT NULL,
	`title` text NOT NULL,
	`cwd` text NOT NULL,
	`noticed_at` integer NOT NULL
);
