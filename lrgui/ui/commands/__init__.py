"""Every command, with one file for each menu. Keys, buttons and the list of shortcuts read these too."""
