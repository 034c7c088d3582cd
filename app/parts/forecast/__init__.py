"""The Forecast page's charts and menus."""
