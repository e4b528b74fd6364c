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
CREATE UNIQUE INDEX `loops_repo_unique` ON `loops` (`repo`);