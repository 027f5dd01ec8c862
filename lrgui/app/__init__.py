"""The running program without its widgets: the document, the worker thread and playback."""
