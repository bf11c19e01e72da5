"""The model behind `hard`. All of it works on batches, so that training and play share one code path."""
