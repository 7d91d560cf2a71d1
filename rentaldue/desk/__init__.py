"""The land administrator's desk: import, worklist and sign-off."""
