"""Best play: on the graph of states where nothing is hidden, and else over information sets."""
