"""What the dashboard keeps on disk. All its SQL is here, and no Flask."""
