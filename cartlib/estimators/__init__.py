"""scikit-learn's interface to the algorithms, and their work on threads or a cluster."""
