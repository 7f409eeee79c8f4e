package dev.layersandbox.maven;

import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.context.Runtimes;
import java.nio.file.Path;
import org.apache.maven.settings.Profile;
import org.apache.maven.settings.Repository;
import org.apache.maven.settings.RepositoryPolicy;
import org.apache.maven.settings.Settings;
import org.apache.maven.settings.building.DefaultSettingsBuilderFactory;
import org.apache.maven.settings.building.DefaultSettingsBuildingRequest;
import org.apache.maven.settings.building.SettingsBuildingException;
import org.apache.maven.settings.building.SettingsBuildingRequest;
import org.jspecify.annotations.Nullable;

/**
 * Starts Maven with the user's settings. They are read here, because MIMA by itself ignores {@code
 * <offline>}, and takes no snapshots from a repository that does not mention them.
 */
final class UserSettings {
  private UserSettings() {}

  static Context open(@Nullable Path file, boolean offline) {
    try {
      Settings settings = read(file);
      for (Profile profile : settings.getProfiles()) {
        for (Repository repository : profile.getRepositories()) {
          if (repository.getSnapshots() == null) {
            repository.setSnapshots(new RepositoryPolicy());
          }
        }
      }
      return create(
          ContextOverrides.create()
              .withUserSettings(true)
              .withEffectiveSettings(settings)
              .offline(offline || settings.isOffline()));
    } catch (SettingsBuildingException | RuntimeException e) {
      throw Failures.ofSettings(e);
    }
  }

  private static Settings read(@Nullable Path file) throws SettingsBuildingException {
    try (Context defaults = create(ContextOverrides.create())) {
      Path own = file != null ? file : defaults.mavenUserHome().settingsXml();
      SettingsBuildingRequest request =
          new DefaultSettingsBuildingRequest()
              .setSystemProperties(System.getProperties())
              .setUserSettingsFile(own.toAbsolutePath().toFile());
      if (defaults.mavenSystemHome() != null) {
        request.setGlobalSettingsFile(defaults.mavenSystemHome().settingsXml().toFile());
      }
      return new DefaultSettingsBuilderFactory()
          .newInstance()
          .build(request)
          .getEffectiveSettings();
    }
  }

  private static Context create(ContextOverrides.Builder overrides) {
    return Runtimes.INSTANCE.getRuntime().create(overrides.build());
  }
}
