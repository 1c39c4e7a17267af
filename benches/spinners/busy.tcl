ttk::entry .name
ttk::progressbar .busy -mode indeterminate
pack .name .busy -padx 10 -pady 10
.busy start
focus .name
