"""Testing the properties: do they notice a small edit of the rules?"""
