"""What any paper game needs: grids, flat sheets, handwriting and the small models."""
