"""What every page stands in: navigation, sign-in, the address, and messages."""
