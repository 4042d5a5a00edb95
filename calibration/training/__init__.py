"""Train the three models on a CPU."""
