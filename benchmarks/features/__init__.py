"""Each feature through each interface, beside a peer or a floor."""
