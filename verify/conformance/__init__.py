"""Games that another program logged or a person typed: are they legal, and by which readings?"""
