ALTER TABLE `sessions` ADD `agent` text;--> statement-breakpoint
UPDATE `sessions` SET `agent` = 'claude' WHERE `process` IS NOT NULL OR `conversation_id` IS NOT NULL;
