"""The cascade's modules beyond the seventh fix: shear, and then guidance.

Each reads the distribution that the one before gave, with evidence of its own, and gives a new median, bands and
chances. Without its evidence it changes nothing.
"""

SHEAR, GUIDANCE = "shear", "guidance"
NAMES = (SHEAR, GUIDANCE)
