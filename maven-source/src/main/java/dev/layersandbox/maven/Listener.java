package dev.layersandbox.maven;

import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.ObjDoubleConsumer;
import org.eclipse.aether.AbstractRepositoryListener;
import org.eclipse.aether.RepositoryEvent;
import org.eclipse.aether.transfer.AbstractTransferListener;
import org.eclipse.aether.transfer.ChecksumFailureException;
import org.eclipse.aether.transfer.TransferCancelledException;
import org.eclipse.aether.transfer.TransferEvent;
import org.eclipse.aether.transfer.TransferListener;

/** Hears what Maven would only log. Thread safe. */
final class Listener extends AbstractRepositoryListener {
  final TransferListener transfers;
  private final Set<String> notes = new ConcurrentSkipListSet<>();

  Listener(ObjDoubleConsumer<String> progress) {
    transfers =
        new AbstractTransferListener() {
          @Override
          public void transferProgressed(TransferEvent event) {
            String path = event.getResource().getResourceName();
            long size = event.getResource().getContentLength();
            progress.accept(
                "fetching " + path.substring(path.lastIndexOf('/') + 1),
                size > 0 ? (double) event.getTransferredBytes() / size : 0);
          }

          /** Maven's own "fail" would also refuse a repository that publishes no checksums. */
          @Override
          public void transferCorrupted(TransferEvent event) throws TransferCancelledException {
            Exception cause = event.getException();
            if (cause instanceof ChecksumFailureException
                && ((ChecksumFailureException) cause).isRetryWorthy()) {
              throw new TransferCancelledException(cause.getMessage(), cause);
            }
          }
        };
  }

  @Override
  public void artifactDescriptorMissing(RepositoryEvent event) {
    noteUnknownDependencies(event, "has no POM");
  }

  @Override
  public void artifactDescriptorInvalid(RepositoryEvent event) {
    noteUnknownDependencies(event, "has an invalid POM");
  }

  private void noteUnknownDependencies(RepositoryEvent event, String cause) {
    notes.add(
        Graph.coordinates(event.getArtifact()) + " " + cause + ", so its dependencies are unknown");
  }

  Collection<String> notes() {
    return notes;
  }
}
