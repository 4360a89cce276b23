"""What an editor does to a world. Each operation returns a new world and leaves the old one as it was."""
