"""What a scheduler is paid for a step."""
