"""Every sentence and picture. A command's evidence becomes one document, and each format is drawn from that."""
