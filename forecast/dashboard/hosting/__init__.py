"""What lets strangers share one small process: limits, a queue, and bounded memory."""
