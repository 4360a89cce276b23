"""Opening and saving the session's world, without ever losing work."""

from game.services.documents.manager import Documents

__all__ = ["Documents"]
