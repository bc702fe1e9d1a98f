//! Folders and archives, as training pipelines and Spark leave them.
