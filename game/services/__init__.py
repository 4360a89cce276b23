"""What scenes work with: the session, background jobs, playback and documents."""
