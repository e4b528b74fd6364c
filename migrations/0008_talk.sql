CREATE TABLE `history` (
	`position` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`created_at` integer NOT NULL,
	`waited_ms` integer NOT NULL,
	`by_rule` integer NOT NULL,
	`verdict` text NOT NULL,
	`title` text NOT NULL,
	`answer` text NOT NULL,
	`note` text NOT NULL,
	`by` text,
	`session` text,
	`cwd` text,
	`words` text NOT NULL,
	FOREIGN KEY (`id`) REFERENCES `inbox_items`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `history_id_unique` ON `history` (`id`);--> statement-breakpoint
CREATE INDEX `history_waiting` ON `history` (`created_at`,`waited_ms`,`by_rule`);--> statement-breakpoint
CREATE TABLE `rules` (
	`id` text PRIMARY KEY NOT NULL,
	`effect` text NOT NULL,
	`tool` text NOT NULL,
	`pattern` text NOT NULL,
	`project` text
);
