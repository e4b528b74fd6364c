CREATE TABLE `sent_prompts` (
	`session_id` text NOT NULL,
	`id` text NOT NULL,
	`stage` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`session_id`, `id`)
);
