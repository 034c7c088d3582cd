"""HTML for the pages and the briefing. It needs no Streamlit, and escapes all text."""
