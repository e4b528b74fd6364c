CREATE TABLE `worktrees` (
	`id` text PRIMARY KEY NOT NULL,
	`path` text NOT NULL,
	`branch` text NOT NULL,
	`offeredAfter` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `worktrees_path_unique` ON `worktrees` (`path`);