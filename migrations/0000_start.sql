CREATE TABLE `session_groups` (
	`id` text PRIMARY KEY NOT NULL,
	`workspace_id` text NOT NULL,
	`name` text NOT NULL,
	`collapsed` integer NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `placements` (
	`session_id` text PRIMARY KEY NOT NULL,
	`workspace_id` text NOT NULL,
	`group_id` text
);
--> statement-breakpoint
CREATE TABLE `workspaces` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`layout` text,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `devices` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`role` text NOT NULL,
	`created_at` integer NOT NULL,
	`last_seen_at` integer NOT NULL
);
--> statement-breakpoint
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
CREATE TABLE `loop_files` (
	`loop_id` text NOT NULL,
	`path` text NOT NULL,
	`text` text,
	PRIMARY KEY(`loop_id`, `path`),
	FOREIGN KEY (`loop_id`) REFERENCES `loops`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `loop_runs` (
	`id` text PRIMARY KEY NOT NULL,
	`loop_id` text NOT NULL,
	`ticket` text NOT NULL,
	`round` integer NOT NULL,
	`role` text NOT NULL,
	`stage` text NOT NULL,
	`model` text NOT NULL,
	`started_at` integer NOT NULL,
	`ended_at` integer,
	`input_tokens` integer DEFAULT 0 NOT NULL,
	`output_tokens` integer DEFAULT 0 NOT NULL,
	`cost_usd` real DEFAULT 0 NOT NULL,
	`outcome` text,
	`problem` text,
	`refusals` text DEFAULT '[]' NOT NULL,
	`resets_at` integer,
	`open` text,
	`pid` integer
);
--> statement-breakpoint
CREATE INDEX `loop_runs_loop` ON `loop_runs` (`loop_id`,`started_at`);--> statement-breakpoint
CREATE TABLE `loops` (
	`id` text PRIMARY KEY NOT NULL,
	`repo` text NOT NULL,
	`doubted` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `loops_repo_unique` ON `loops` (`repo`);--> statement-breakpoint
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
CREATE TABLE `worktrees` (
	`id` text PRIMARY KEY NOT NULL,
	`path` text NOT NULL,
	`branch` text NOT NULL,
	`offeredAfter` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `worktrees_path_unique` ON `worktrees` (`path`);--> statement-breakpoint
CREATE TABLE `rules` (
	`id` text PRIMARY KEY NOT NULL,
	`effect` text NOT NULL,
	`tool` text NOT NULL,
	`pattern` text NOT NULL,
	`project` text
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`title` text NOT NULL,
	`name` text,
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
CREATE INDEX `sessions_created` ON `sessions` (`created_at`);--> statement-breakpoint
CREATE TABLE `sent_prompts` (
	`session_id` text NOT NULL,
	`id` text NOT NULL,
	`stage` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`session_id`, `id`)
);
--> statement-breakpoint
CREATE TABLE `snippets` (
	`id` text PRIMARY KEY NOT NULL,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `snippets_text_unique` ON `snippets` (`text`);--> statement-breakpoint
CREATE TABLE `audit_entries` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`at` integer NOT NULL,
	`device_id` text,
	`device_name` text NOT NULL,
	`route` text NOT NULL,
	`detail` text NOT NULL,
	`outcome` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `audit_entries_device` ON `audit_entries` (`device_id`,`id`);--> statement-breakpoint
CREATE INDEX `audit_entries_at` ON `audit_entries` (`at`);--> statement-breakpoint
CREATE TABLE `passkeys` (
	`device_id` text PRIMARY KEY NOT NULL,
	`credential_id` text NOT NULL,
	`public_key` text NOT NULL,
	`counter` integer NOT NULL,
	FOREIGN KEY (`device_id`) REFERENCES `devices`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `interrupted_sessions` (
	`conversation_id` text PRIMARY KEY NOT NULL,
	`title` text NOT NULL,
	`cwd` text NOT NULL,
	`noticed_at` integer NOT NULL
);
