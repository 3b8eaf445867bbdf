import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** For each length, its words from Z to A. Even lengths go to the first reducer. */
public class SecondarySort {
  public static class Sized implements WritableComparable<Sized> {
    int length;
    String word;

    public void write(DataOutput out) throws IOException {
      out.writeInt(length);
      out.writeUTF(word);
    }

    public void readFields(DataInput in) throws IOException {
      length = in.readInt();
      word = in.readUTF();
    }

    public int compareTo(Sized other) {
      return length != other.length ? length - other.length : other.word.compareTo(word);
    }
  }

  public static class ByParity extends Partitioner<Sized, Text> {
    public int getPartition(Sized key, Text word, int reducers) {
      return key.length % reducers;
    }
  }

  public static class ByLength extends WritableComparator {
    ByLength() {
      super(Sized.class, true);
    }

    public int compare(WritableComparable one, WritableComparable other) {
      return ((Sized) one).length - ((Sized) other).length;
    }
  }

  public static class Words extends Mapper<Object, Text, Sized, Text> {
    public void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      for (String word : line.toString().split(" ")) {
        Sized key = new Sized();
        key.length = word.length();
        key.word = word;
        context.write(key, new Text(word));
      }
    }
  }

  public static class Join extends Reducer<Sized, Text, IntWritable, Text> {
    public void reduce(Sized key, Iterable<Text> words, Context context) throws IOException, InterruptedException {
      java.util.StringJoiner joined = new java.util.StringJoiner(",");
      words.forEach(word -> joined.add(word.toString()));
      context.write(new IntWritable(key.length), new Text(joined.toString()));
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(SecondarySort.class);
    job.setMapperClass(Words.class);
    job.setMapOutputKeyClass(Sized.class);
    job.setMapOutputValueClass(Text.class);
    job.setPartitionerClass(ByParity.class);
    job.setGroupingComparatorClass(ByLength.class);
    job.setReducerClass(Join.class);
    job.setNumReduceTasks(2);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
