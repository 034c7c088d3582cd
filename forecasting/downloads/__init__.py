"""Getting tracks and guidance from their publishers. Nothing here runs unless a user asks for it."""
