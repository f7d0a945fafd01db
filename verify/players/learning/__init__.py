"""The policy `learned`: what its network is told, how it is trained, and where it is kept."""
