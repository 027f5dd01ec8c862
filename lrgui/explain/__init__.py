"""What a run means, worked out for people to read. No Qt."""
