"""From a forecast to who is threatened: scenarios, landfall, and the chance of strong winds at a place."""
