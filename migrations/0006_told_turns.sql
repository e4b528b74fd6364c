CREATE TABLE `told_turns` (
	`conversation_id` text PRIMARY KEY NOT NULL,
	`told_at` integer NOT NULL
);
