"""What the dashboard keeps in memory between requests. `app_state` holds it all."""
