"""The experiments of Hung-yi Lee's two lectures, one module each: data in, tables and findings out."""
