"""The kinds of chart that lessons are drawn with. They know no lesson."""
