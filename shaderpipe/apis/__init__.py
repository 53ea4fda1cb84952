"""The graphics APIs other than Vulkan. Each is a module with an `Api`, and a line in `table`."""
