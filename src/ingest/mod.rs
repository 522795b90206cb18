//! Bytes to documents, a file a format. Knows nothing of analysis or tantivy.
