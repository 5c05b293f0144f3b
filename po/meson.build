i18n.gettext('strata', preset: 'glib')
