"""From rows of features to graphs, and classifiers that use them."""
