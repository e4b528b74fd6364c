CREATE TABLE `inbox_items` (
	`id` text PRIMARY KEY NOT NULL,
	`source` text NOT NULL,
	`key` text NOT NULL,
	`session_id` text,
	`kind` text NOT NULL,
	`title` text NOT NULL,
	`status` text NOT NULL,
	`path` text NOT NULL,
	`created_at` integer NOT NULL,
	`ended_at` integer,
	`outcome` text,
	`detail` text NOT NULL,
	`memo` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `inbox_items_key_unique` ON `inbox_items` (`key`);--> statement-breakpoint
CREATE INDEX `inbox_items_status` ON `inbox_items` (`status`,`created_at`);--> statement-breakpoint
CREATE TABLE `push_attempts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`device_id` text NOT NULL,
	`item_id` text,
	`at` integer NOT NULL,
	`title` text NOT NULL,
	`outcome` text NOT NULL,
	`explanation` text NOT NULL,
	FOREIGN KEY (`device_id`) REFERENCES `devices`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `push_attempts_device` ON `push_attempts` (`device_id`,`id`);--> statement-breakpoint
CREATE TABLE `push_targets` (
	`device_id` text PRIMARY KEY NOT NULL,
	`subscription` text,
	`origin` text,
	`preferences` text DEFAULT '{}' NOT NULL,
	FOREIGN KEY (`device_id`) REFERENCES `devices`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`title` text NOT NULL,
	`state` text NOT NULL,
	`reason` text NOT NULL,
	`since` integer NOT NULL,
	`cwd` text NOT NULL,
	`created_at` integer NOT NULL,
	`pane` text,
	`process` text,
	`conversation_id` text,
	`transcript_path` text,
	`listed` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `sessions_listed` ON `sessions` (`listed`);--> statement-breakpoint
CREATE INDEX `sessions_created` ON `sessions` (`created_at`);