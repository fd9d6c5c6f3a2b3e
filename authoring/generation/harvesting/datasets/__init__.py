"""Files of tasks, as their authors publish them."""
