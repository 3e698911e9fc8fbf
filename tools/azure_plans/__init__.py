"""Plans with the real azurerm provider, against a stand-in for Azure on loopback."""
