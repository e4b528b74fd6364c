-- Changing any one preference used to store all four, so a stored "off" is no sign of a choice.
UPDATE `push_targets` SET `preferences` = json_remove(`preferences`, '$.finished', '$.error');
