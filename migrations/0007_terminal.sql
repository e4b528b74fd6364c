CREATE TABLE `snippets` (
	`id` text PRIMARY KEY NOT NULL,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `snippets_text_unique` ON `snippets` (`text`);