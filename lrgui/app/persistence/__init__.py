"""Opening, saving, recovering and remembering."""
