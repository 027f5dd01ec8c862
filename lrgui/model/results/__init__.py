"""What a trained model gives: predictions, scores and inference."""
