"""What every app needs and none owns. It imports nothing else of ours."""
